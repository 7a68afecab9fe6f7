-- `:checkhealth bpmn`
local server = require('bpmn.server')

local M = {}

function M.check()
  vim.health.start('bpmn-lsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim is too old', 'Install Neovim 0.11 or newer.')
  end

  local binary = server.binary()
  if vim.fn.executable(binary) == 0 then
    return vim.health.error(binary .. ' was not found', {
      'Run `cargo build --release` in the checkout of this plugin,',
      "or name a binary: vim.lsp.config('bpmn', { cmd = { '/path/to/bpmn-lsp', 'serve' } })",
    })
  end
  local version = vim.system({ binary, '--version' }, { text = true }):wait()
  if version.code ~= 0 then
    return vim.health.error(binary .. ' does not run: ' .. version.stderr, 'Build it again for this machine.')
  end
  vim.health.ok(('%s at %s'):format(vim.trim(version.stdout), vim.fn.exepath(binary)))

  if vim.filetype.match({ filename = 'order.bpmn' }) == 'bpmn' then
    vim.health.ok('.bpmn files have the filetype bpmn')
  else
    vim.health.warn('.bpmn files do not have the filetype bpmn', "Call require('bpmn').setup().")
  end
  vim.health.info(('Running servers: %d'):format(#vim.lsp.get_clients({ name = 'bpmn' })))
end

return M
