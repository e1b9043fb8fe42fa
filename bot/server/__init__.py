"""Running for real: settings, logs, routes and the lease loop."""
