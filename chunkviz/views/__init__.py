"""What the live views need of a project, as data for the modules in charts/live: in the app, or in a saved page."""
