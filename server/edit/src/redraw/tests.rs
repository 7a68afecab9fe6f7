mod bands;
mod changing;
mod merging;
mod modes;
mod placing;
mod repairs;
