from undersong.cli import main

main()
