//! Turns a panic in a handler into an error reply. Without it, tower-lsp hangs and then dies.
//! It also answers the unknown `$/` requests on which tower-lsp keeps silent.

use std::panic::AssertUnwindSafe;
use std::task::{Context, Poll};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tower::Service;
use tower_lsp::jsonrpc::{Error, Request, Response};

pub(super) struct PanicGuard<S>(pub(super) S);

impl<S> Service<Request> for PanicGuard<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static>,
{
    type Response = Option<Response>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Self::Response, Self::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let id = request.id().cloned();
        let refusal = move |error| id.map(|id| Response::from_error(id, error));
        let reply = move |answer| match answer {
            Ok(Ok(None)) => Ok(refusal(Error::method_not_found())),
            Ok(answer) => answer,
            Err(_) => Ok(refusal(Error::internal_error())),
        };
        AssertUnwindSafe(self.0.call(request)).catch_unwind().map(reply).boxed()
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::{InitializeParams, InitializeResult};
    use tower_lsp::{LanguageServer, LspService, jsonrpc};

    use super::*;

    struct Fragile;

    #[tower_lsp::async_trait]
    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> jsonrpc::Result<InitializeResult> {
            panic!("planted")
        }

        async fn shutdown(&self) -> jsonrpc::Result<()> {
            Ok(())
        }
    }

    #[tokio::test]
    async fn a_panic_becomes_an_internal_error() {
        let request = Request::build("initialize").id(1).params(serde_json::json!({"capabilities": {}})).finish();
        let response = PanicGuard(LspService::new(|_| Fragile).0).call(request).await.unwrap().unwrap();
        assert_eq!(response.error(), Some(&Error::internal_error()));
    }
}
