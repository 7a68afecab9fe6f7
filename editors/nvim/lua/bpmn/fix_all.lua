local server = require('bpmn.server')

local PATIENCE_MS = 3000

--- Applies every safe fix and waits for it, which `vim.lsp.buf.code_action` cannot, so that a write has the result.
---@param buffer integer
return function(buffer)
  local client = server.client(buffer)
  if not client then
    return
  end
  local start = { line = 0, character = 0 }
  local offered = client:request_sync('textDocument/codeAction', {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = { start = start, ['end'] = start },
    context = { diagnostics = {}, only = { 'source.fixAll.bpmn' } },
  }, PATIENCE_MS, buffer)
  local action = vim.tbl_get(offered or {}, 'result', 1)
  local resolved = action and client:request_sync('codeAction/resolve', action, PATIENCE_MS, buffer)
  local edit = vim.tbl_get(resolved or {}, 'result', 'edit')
  if edit then
    vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  end
end
