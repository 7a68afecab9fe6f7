if vim.g.loaded_bpmn then
  return
end
vim.g.loaded_bpmn = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('bpmn-lsp needs Neovim 0.11 or newer', vim.log.levels.ERROR)
  return
end

vim.filetype.add({
  extension = { bpmn = 'bpmn', bpmn2 = 'bpmn' },
  filename = { ['.bpmnlintrc'] = 'json' },
  pattern = { ['.*%.bpmn20%.xml'] = 'bpmn' },
})
vim.treesitter.language.register('xml', 'bpmn')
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
    if vim.g.bpmn_fix_on_save and vim.bo[event.buf].filetype == 'bpmn' then
      require('bpmn.fix_all')(event.buf)
    end
  end,
})
