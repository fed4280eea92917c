"""Works out which release of a package added or removed each name. See docs/release-table.md."""
