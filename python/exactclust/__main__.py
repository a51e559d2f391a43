from exactclust._command import main

main()
