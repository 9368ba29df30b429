"""Runs a notebook in a real kernel, and prints the outputs of its code cells as JSON."""

import json
import sys

import nbclient
import nbformat

notebook = nbclient.execute(nbformat.read(sys.argv[1], as_version=4), timeout=600)
print(json.dumps([cell.outputs for cell in notebook.cells if cell.cell_type == "code"]))
