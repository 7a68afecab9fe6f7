mod bands;
mod changing;
mod exports;
mod merging;
mod modes;
mod placing;
mod repairs;
