from chunkviz.cli import main

main()
