//! Which variable a token sees, and where one goes that it sets.

use bpmn_expr::Value;

use super::Run;
use super::conditions::Change;
use crate::dialect::Side;
use crate::variables::{stored, weight, with_path};
use crate::{Happening, Role, Token, TokenId, Variables};

impl<'p> Run<'p> {
    /// The tokens whose variables this one sees: itself, and those around it up to its process.
    pub fn scopes(&self, token: TokenId) -> impl Iterator<Item = &Token<'p>> + Clone {
        let process = self[token].process;
        self.chain(token).take_while(move |scope| scope.process == process)
    }

    pub fn variable(&self, token: TokenId, name: &str) -> Option<&Value> {
        self.scopes(token).find_map(|scope| scope.variables.get(name))
    }

    /// All variables that the token sees.
    pub fn visible(&self, token: TokenId) -> Variables {
        let mut visible = Variables::default();
        Vec::from_iter(self.scopes(token)).into_iter().rev().for_each(|scope| visible.merge(&scope.variables));
        visible
    }

    /// Changes the nearest variable of this name, or else makes one in the process.
    pub fn set(&mut self, token: TokenId, name: &str, value: &Value) {
        self.set_local(self.holder_of(token, name), name, value);
    }

    /// The nearest scope that has a variable of this name, or else the process.
    pub fn holder_of(&self, token: TokenId, name: &str) -> TokenId {
        let holder = self.scopes(token).find(|scope| scope.variables.get(name).is_some());
        holder.map_or(self[token].process, |holder| holder.id)
    }

    pub fn set_local(&mut self, scope: TokenId, name: &str, value: &Value) {
        let value = stored(value);
        self.evaluation_steps += weight(&value);
        let old = self.token_mut(scope).variables.set(name, value.clone());
        let is_altered = old.as_ref() != Some(&value);
        self.changes.push(Change { scope, name: name.into(), is_new: old.is_none(), is_altered });
        if is_altered {
            let is_by_actor = |&actor: &TokenId| self[actor].process == self[scope].process;
            self.record(
                self.acting.filter(is_by_actor).unwrap_or(scope),
                Happening::VariableSet { name: name.into(), value, scope },
            );
        }
    }

    pub(super) fn set_all(&mut self, token: TokenId, variables: &Variables) {
        variables.iter().for_each(|(name, value)| self.set(token, name, value));
    }

    pub(super) fn set_all_local(&mut self, scope: TokenId, variables: &Variables) {
        variables.iter().for_each(|(name, value)| self.set_local(scope, name, value));
    }

    /// Where the search starts for a variable that leaves the token. An instance of a multi-instance activity may
    /// write to its own, for the output element.
    pub(super) fn outside(&self, token: TokenId) -> TokenId {
        match self[token].role {
            Role::Process | Role::Instance(_) => token,
            _ => self[token].parent.unwrap_or(token),
        }
    }

    pub(super) fn set_mapped(&mut self, token: TokenId, side: Side, target: &str, value: Value) {
        let (own, is_chained) = (&self[token], self[token].rules().chains_mappings);
        let old = |name: &str| {
            if side == Side::Input { own.variables.get(name) } else { self.variable(token, name) }.cloned()
        };
        let (name, value) = if is_chained { with_path(target, value, old) } else { (target, value) };
        match side {
            Side::Input if is_chained => return self.set_local(token, name, &value),
            // The inputs wait in the token's result until all are evaluated.
            Side::Input => {
                self.token_mut(token).result.set(name, value);
                return;
            }
            Side::Output => {}
        }
        self.set(self.outside(token), name, &value);
        // The next mapping reads this one's target, and not a result of the same name.
        if is_chained && self[token].variables.get(name).is_some() {
            self.token_mut(token).variables.set(name, stored(&value));
        }
    }

    pub(super) fn take_inputs(&mut self, token: TokenId) {
        let inputs = std::mem::take(&mut self.token_mut(token).result);
        self.set_all_local(token, &inputs);
    }

    /// Hands a token what its job, script, decision or event gave.
    pub(super) fn give_result(&mut self, token: TokenId, variables: &Variables) {
        match self[token].rules().sets_results_at_once {
            true => self.set_all(token, variables),
            false => self.token_mut(token).result.merge(variables),
        }
    }

    pub(super) fn take_result(&mut self, token: TokenId) {
        let result = std::mem::take(&mut self.token_mut(token).result);
        let (node, role) = (self[token].node, self[token].role);
        let is_picked_from = role != Role::Body
            && !self[token].rules().sets_results_at_once
            && !node.file.dialect().mappings(node, Side::Output).is_empty();
        if is_picked_from {
            self.set_all_local(token, &result)
        } else {
            self.set_all(token, &result)
        }
        self.hand_out_collection(token);
    }
}
