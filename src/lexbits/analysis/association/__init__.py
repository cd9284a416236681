"""Words that go together: collocations, collocates and related words."""
