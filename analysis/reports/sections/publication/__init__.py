"""The sections that an author takes into a paper, or sets beside one."""
