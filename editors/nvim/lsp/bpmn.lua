---@type vim.lsp.Config
return {
  cmd = { require('bpmn.server').find_binary(), 'serve' },
  filetypes = { 'bpmn' },
  root_markers = { 'bpmn-lsp.toml', '.bpmnlintrc', '.git' },
}
