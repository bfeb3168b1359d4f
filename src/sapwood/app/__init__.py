"""The browser front end. It builds the same jobs as the commands do, and has no modelling logic of its own."""
