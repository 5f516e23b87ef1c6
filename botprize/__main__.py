from botprize.cli import main

main()
