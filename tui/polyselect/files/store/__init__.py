"""What polyselect keeps: versioned files in the data folder."""
