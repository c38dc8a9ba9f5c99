"""The routes, a module for each subject. `web/app.py` lists them."""
