-- For plugin managers that cannot put a subfolder on the runtime path before plugins load.
local M = {}

--- Loads the plugin, if Neovim has not done so by itself.
---@param config? vim.lsp.Config Laid over the defaults, as by `vim.lsp.config('bpmn', config)`.
function M.setup(config)
  if config then
    vim.lsp.config('bpmn', config)
  end
  vim.cmd.runtime('plugin/bpmn.lua')
end

return M
