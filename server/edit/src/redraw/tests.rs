mod merging;
