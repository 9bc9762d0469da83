from nertz_site.cli import main

main()
