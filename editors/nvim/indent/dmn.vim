runtime! indent/xml.vim
