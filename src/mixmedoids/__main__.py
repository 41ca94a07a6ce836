from mixmedoids.cli import main

raise SystemExit(main())
