from sapwood.cli import main

main()
