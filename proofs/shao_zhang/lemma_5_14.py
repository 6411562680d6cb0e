"""Lemma 5.14: the fourth moment of the error of stochastic gradient descent, for 1/2 < alpha < 1."""

from symbe import pending

from .descent import CONDITIONS, PARAMETERS, error
from .setting import paper

lemma = paper.lemma("Lemma 5.14", given=[*CONDITIONS, "integer(j)", "1 <= j <= n"], depends_on=PARAMETERS)

fourth_moment = lemma.states(
    f"E({error('j')}^4) <~ j^(-2*alpha)*(tau^4 + tau0^4)", pending("the proof of Lemma 5.14"), "(5.47)"
)
