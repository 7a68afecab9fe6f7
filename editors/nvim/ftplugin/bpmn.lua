vim.cmd.runtime({ 'ftplugin/xml.vim', bang = true })

-- New lines and snippets are indented as the file is, or in an empty one as modelers do. EditorConfig still wins.
local indent = '  '
for _, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, 100, false)) do
  local found = line:match('^([ \t]+)<')
  if found then
    indent = found
    break
  end
end
vim.bo.expandtab = not indent:find('\t')
vim.bo.shiftwidth = vim.bo.expandtab and #indent or 0
vim.b.undo_ftplugin = (vim.b.undo_ftplugin and vim.b.undo_ftplugin .. ' | ' or '') .. 'setlocal expandtab< shiftwidth<'
