"""Print a term in the text form, so that it reads back as the same term."""

from enum import IntEnum

from symbe.language.terms import ARROW, RANGED, RELATIONS, TRUE, Term, fresh_name, instance, variable


class Level(IntEnum):
    """How tightly a term binds."""

    OR = 0
    AND = 1
    NOT = 2
    RELATION = 3
    SUM = 4
    SIGN = 5
    PRODUCT = 6
    POWER = 7
    ATOM = 8


_LEVELS = {
    **dict.fromkeys((*RELATIONS, "chain"), Level.RELATION),
    **{"or": Level.OR, "and": Level.AND, "not": Level.NOT, "add": Level.SUM, "neg": Level.SIGN},
    **{"matmul": Level.PRODUCT, "mul": Level.PRODUCT, "div": Level.PRODUCT, "pow": Level.POWER},
}


def level_of(term: Term) -> Level:
    return _LEVELS.get(term.op.removesuffix("@"), Level.ATOM)


def opened(quantifier: Term) -> tuple[str, Term, Term, Term]:
    """The kind of variable that it binds, that variable under a name fit to show, the condition and the body."""
    kind = "vector" if quantifier.leaf.startswith(ARROW) else "integer" if quantifier.op == "forall" else "real"
    taken = {name.removeprefix(ARROW) for name in quantifier.names}
    name = variable(fresh_name(quantifier.leaf.removeprefix(ARROW), taken))
    condition, body = instance(quantifier, name).args
    return kind, name, condition, body


def to_text(term: Term, at_least: Level = Level.OR) -> str:
    text = _bare(term)
    return text if level_of(term) >= at_least else f"({text})"


def _bare(term: Term) -> str:
    op, args = term.op.removesuffix("@"), term.args
    match op:
        case "number" | "name":
            return term.leaf.removeprefix(ARROW)
        case "occurs" if len(args) == 1:
            return _bare(args[0])
        case "jointly" if args[1:]:
            return f"({', '.join(map(to_text, args))})"
        case "given" if args[1:]:
            return f"E({to_text(args[0])} | {', '.join(map(to_text, args[1:]))})"
        case "matmul" if len(args) == 2:
            first = to_text(args[0], Level.PRODUCT if args[0].op == op else Level.POWER)
            return f"{first}*{to_text(args[1], Level.POWER)}"
        case "every" | "Sup":
            kind, name, condition, body = opened(term)
            scope = f"{kind}({name})" + f", {to_text(condition)}" * (condition is not TRUE)
            return f"Sup({to_text(body)}, {scope})" if op == "Sup" else f"forall({scope}, {to_text(body)})"
        case "pi" | "oo":
            return op
        case "add":
            later = [
                f" - {to_text(arg.args[0], Level.PRODUCT)}" if arg.op == "neg" else f" + {to_text(arg, Level.PRODUCT)}"
                for arg in args[1:]
            ]
            return to_text(args[0], Level.SIGN) + "".join(later)
        case "neg":
            return f"-{to_text(args[0], Level.PRODUCT)}"
        case "mul":
            first = to_text(args[0], Level.PRODUCT if args[0].op == "div" else Level.POWER)
            return "*".join([first, *[to_text(arg, Level.POWER) for arg in args[1:]]])
        case "div":
            return f"{to_text(args[0], Level.PRODUCT)}/{to_text(args[1], Level.POWER)}"
        case "pow":
            return f"{to_text(args[0], Level.ATOM)}^{to_text(args[1], Level.ATOM)}"
        case "chain":
            return _bare(args[0]) + "".join(f" {link.op} {to_text(link.args[1], Level.SUM)}" for link in args[1:])
        case "and" | "or" if not args:
            return "0 == 0" if op == "and" else "0 == 1"
        case "and" | "or":
            return f" {op} ".join(to_text(arg, Level(level_of(term) + 1)) for arg in args)
        case "not":
            return f"not {to_text(args[0], Level.NOT)}"
        case "forall":
            condition, body = args[0].args
            index = "" if condition.names == {term.leaf} else f"{term.leaf}, "
            return f"forall({index}{to_text(condition)}, {to_text(body)})"
    if op in RELATIONS:
        return f"{to_text(args[0], Level.SUM)} {op} {to_text(args[1], Level.SUM)}"
    if op in RANGED:
        return f"{op}({to_text(args[0])}, ({term.leaf}, {to_text(args[1])}, {to_text(args[2])}))"
    return f"{term.leaf or op}({', '.join(map(to_text, args))})"
