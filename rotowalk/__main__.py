from rotowalk.cli import main

main()
