"""The Streamlit shell around every page: the visit, the link, the sidebar and hosting."""
