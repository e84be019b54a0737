"""Time this project and its peers in one run: `python -m bench --help`."""
