from thin_kernel.cli.entry import main

main()
