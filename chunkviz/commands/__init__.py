"""One module a command. They import the engines only when they run, so that --help is quick."""
