from highground.tools.cli import main

main()
