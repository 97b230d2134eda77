from thin_kernel.cli.main import main

main()
