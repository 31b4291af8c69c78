from symagg.cli import main

main()
