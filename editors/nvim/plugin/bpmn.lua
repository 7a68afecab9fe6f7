if vim.g.loaded_bpmn then
  return
end
vim.g.loaded_bpmn = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('bpmn-lsp needs Neovim 0.11 or newer', vim.log.levels.ERROR)
  return
end

--- Other tools call their files `.form` too.
---@param buffer? integer
---@return string?
local function json_if_braced(_, buffer)
  local first_line = buffer and buffer >= 0 and vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1]
  return first_line and first_line:match('^%s*{') and 'json' or nil
end

vim.filetype.add({
  extension = { bpmn = 'bpmn', bpmn2 = 'bpmn', dmn = 'dmn', form = json_if_braced },
  filename = { ['.bpmnlintrc'] = 'json' },
  pattern = { ['.*%.bpmn20%.xml'] = 'bpmn', ['.*%.dmn11%.xml'] = 'dmn' },
})
vim.treesitter.language.register('xml', { 'bpmn', 'dmn' })
vim.lsp.enable('bpmn')

vim.api.nvim_create_user_command('Bpmn', function(call)
  require('bpmn.commands').run(call.args)
end, {
  nargs = '+',
  desc = 'Preview, lay out or export a BPMN diagram',
  complete = function(lead, line)
    return require('bpmn.commands').complete(lead, line)
  end,
})

vim.api.nvim_create_autocmd('BufWritePre', {
  group = vim.api.nvim_create_augroup('bpmn', {}),
  callback = function(event)
    if vim.g.bpmn_fix_on_save and require('bpmn.server').client(event.buf) then
      require('bpmn.fix_all')(event.buf)
    end
  end,
})

-- A plugin manager may load nvim-dap on demand, so this asks for it only in a file that can be debugged.
vim.api.nvim_create_autocmd('FileType', {
  group = 'bpmn',
  pattern = { 'bpmn', 'json' },
  callback = function(event)
    require('bpmn.dap').register(event.buf)
  end,
})
