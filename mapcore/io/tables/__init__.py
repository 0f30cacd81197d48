"""The one table reader: format reader → raw columns → column types → roles and labels → Table."""
