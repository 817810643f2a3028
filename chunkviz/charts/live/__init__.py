"""The browser's part of the charts: ES modules, and the Python that hands them their data."""
