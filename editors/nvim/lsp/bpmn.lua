---@type vim.lsp.Config
return {
  cmd = { require('bpmn.server').find_binary(), 'serve' },
  filetypes = { 'bpmn' },
  root_markers = { 'bpmn-lsp.toml', '.bpmnlintrc', '.git' },
  handlers = require('bpmn.picture').handlers,
  -- Neovim 0.11 pulls diagnostics only after a change, and so would miss those that a save or a setting brings.
  before_init = function(params)
    if not vim.tbl_get(params.capabilities, 'workspace', 'diagnostics', 'refreshSupport') then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,
}
