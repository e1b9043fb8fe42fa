"""Drafting a clinic from its workbook."""
