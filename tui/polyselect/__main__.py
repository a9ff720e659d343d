from polyselect.cli.main import main

raise SystemExit(main())
