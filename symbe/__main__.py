from symbe.cli import main

main()
