"""The Python that the page and the command hand to users. They read these files as text, so none imports another."""
