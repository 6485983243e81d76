"""All that chat platforms share."""
