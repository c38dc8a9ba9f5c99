"""`python -m tunehelm`."""

from tunehelm.cli import main

main()
