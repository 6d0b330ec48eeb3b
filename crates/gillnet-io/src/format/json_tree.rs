//! Finds the records in a JSON value: in arrays, in replies, in blocks and receipts, and in trees of calls.

use std::rc::Rc;

use serde_json::value::RawValue;

use super::json_object::Object;
use super::json_reply::reply;
use super::json_template::Template;
use super::{Context, Planned};
use crate::cell::Cell;
use crate::decode::{Harvest, Inherited, Sink, Skip};
use crate::error::{Error, Result};
use crate::limits::{CALL_DEPTH, JSON_DEPTH};
use crate::schema::{Dialect, Shape, Unrecognised};

/// A value that is still to be visited.
struct Pending<'a> {
    text: &'a str,
    depth: usize,
    inherited: Rc<Inherited>,
    /// It is an item of a list, as a row would be.
    listed: bool,
}

pub(super) struct Walker<'a, 'c> {
    context: &'c Context<'c>,
    sink: Sink<'c>,
    object: Object<'a>,
    /// The last object's keys and plan, which the next one nearly always shares.
    last: Option<(Vec<(&'a str, &'a str)>, Planned)>,
    template: Template<'a>,
    pending: Vec<Pending<'a>>,
    nothing: Rc<Inherited>,
    /// The records met so far, where they are not numbered by their lines.
    records: u64,
    miss: Option<Unrecognised>,
}

impl<'a, 'c> Walker<'a, 'c> {
    pub(super) fn new(context: &'c Context<'c>, expected_rows: usize, records: u64) -> Self {
        let (sink, object) = (context.sink(expected_rows), Object::default());
        let (template, pending, nothing) = Default::default();
        Self { context, sink, object, last: None, template, pending, nothing, records, miss: None }
    }

    pub(super) fn finish(self) -> Result<(Harvest, Option<Unrecognised>)> {
        Ok((self.sink.finish()?, self.miss))
    }

    /// Like [`Self::walk`], but quick for a flat record like the one before. `text` has no backslash.
    pub(super) fn walk_line(&mut self, text: &'a str, line: u64) -> Result<()> {
        if let Some((_, Ok(plan))) = &self.last
            && self.template.refill(text, &mut self.object).is_some()
        {
            return self.sink.take(plan, &self.object, line).or_else(|error| self.sink.reject(error));
        }
        self.walk(text, Some(line))
    }

    /// Takes every record in one value, which is the file's `line` if it has one value a line.
    pub(super) fn walk(&mut self, text: &'a str, line: Option<u64>) -> Result<()> {
        self.pending.push(Pending { text, depth: 0, inherited: Rc::clone(&self.nothing), listed: true });
        while let Some(value) = self.pending.pop() {
            if value.depth > JSON_DEPTH || value.inherited.path.len() > CALL_DEPTH {
                return Err(Error::new(format!(
                    "the JSON nests over {JSON_DEPTH} deep, or its calls over {CALL_DEPTH}, the limit"
                )));
            }
            self.template = Template::default();
            let parsed = match value.text.as_bytes() {
                [b'{', ..] => self.object.parse(value.text).map(|()| true),
                [b'[', ..] => serde_json::from_str(value.text).map(|items| self.queue(items, &value)).map(|()| false),
                _ => serde_json::from_str::<&RawValue>(value.text).map(|_| self.scalar(&value)).map(|()| false),
            };
            match parsed {
                Ok(true) => self.visit(&value, line)?,
                Ok(false) => {}
                Err(error) => {
                    let what = if error.is_eof() { "is cut short" } else { "is not valid JSON" };
                    let error = Error::new(format!("the line {what} at character {}", error.column()));
                    self.sink.reject(error.in_row(line.unwrap_or(self.records + 1)))?;
                }
            }
        }
        Ok(())
    }

    fn queue(&mut self, items: Vec<&'a RawValue>, list: &Pending) {
        let item = |item: &'a RawValue| Pending {
            text: item.get(),
            depth: list.depth + 1,
            inherited: Rc::clone(&list.inherited),
            listed: true,
        };
        self.pending.extend(items.into_iter().rev().map(item));
    }

    fn scalar(&mut self, value: &Pending) {
        let cell = Cell::Text(value.text.as_bytes()).tidy();
        if value.inherited.block.is_some() && cell.bytes::<32>().is_some() {
            self.sink.harvest.skip(Skip::BareHash, 1);
        } else if cell.address().is_some() {
            self.miss.get_or_insert_with(Unrecognised::address_list);
        }
    }

    fn plan(&mut self) -> Planned {
        let keys = self.object.fields.iter().map(|field| (field.group, field.key));
        if let Some((_, plan)) = self.last.as_ref().filter(|(known, _)| keys.clone().eq(known.iter().copied())) {
            return plan.clone();
        }
        let has = |key| self.object.get(key).is_some();
        let is_frame =
            has("type") && has("gasUsed") && has("input") && has("from") && !has("nonce") && !has("blockNumber");
        let dialect = if is_frame && !has("timeStamp") { Dialect::CallFrame } else { Dialect::Json };
        let header = keys.clone().flat_map(|(group, key)| [group, ".", key, "\""]).collect::<String>();
        let plan = self.context.plan(dialect, header.into_bytes(), || self.object.names());
        self.last.insert((keys.collect(), plan)).1.clone()
    }

    fn visit(&mut self, value: &Pending<'a>, line: Option<u64>) -> Result<()> {
        let plan = match self.plan() {
            Ok(plan) => plan,
            Err(miss) => return self.envelope(value, miss, line),
        };
        if value.depth == 0 && line.is_some() {
            self.template.learn(value.text, &self.object);
        }
        self.records += u64::from(plan.shape != Shape::Blocks && !value.inherited.detail);
        let inner = ["transactions", "receipts", "logs", "calls"];
        let mut inner =
            self.object.fields.iter().filter(|field| field.raw.starts_with('[') && inner.contains(&field.key));
        let mut passed_on = inner.clone().next().map(|_| Inherited::clone(&value.inherited));
        let number = line.unwrap_or(self.records);
        if let Err(error) = self.sink.take_nested(&plan, &self.object, number, &value.inherited, passed_on.as_mut()) {
            return self.sink.reject(error);
        }
        let Some(passed_on) = passed_on else { return Ok(()) };
        inner.try_for_each(|field| {
            let inherited = Rc::new(Inherited { detail: field.key == "logs", ..passed_on.clone() });
            if field.key != "calls" {
                self.pending.push(Pending { text: field.raw, depth: value.depth + 1, inherited, listed: false });
                return Ok(());
            }
            let calls: Vec<&RawValue> = serde_json::from_str(field.raw).map_err(Error::new)?;
            for (step, call) in calls.into_iter().enumerate() {
                let path = [&passed_on.path[..], &[step as u32]].concat();
                let inherited = Rc::new(Inherited { path, ..Inherited::clone(&inherited) });
                self.pending.push(Pending { text: call.get(), depth: value.depth, inherited, listed: true });
            }
            Ok(())
        })
    }

    /// An object that is no record: a reply around some, or something else.
    fn envelope(&mut self, value: &Pending<'a>, miss: Unrecognised, line: Option<u64>) -> Result<()> {
        let wraps = self.object.fields.iter().any(|field| field.is_container() && holds_objects(field.raw));
        if let Some(incomplete) = reply(&self.object)? {
            self.sink.harvest.incomplete |= incomplete;
            self.sink.harvest.is_reply = true;
        } else if !wraps && value.listed {
            self.records += 1;
            if miss.likeness >= 3 {
                return self.sink.reject(miss.error.in_row(line.unwrap_or(self.records)));
            }
            self.sink.harvest.skip(Skip::OtherRecord, 1);
        }
        if self.miss.as_ref().is_none_or(|best| miss.likeness > best.likeness) {
            let is_list =
                self.object.fields.first().is_some_and(|field| Cell::Text(field.key.as_bytes()).address().is_some());
            self.miss = Some(if is_list { Unrecognised::address_list() } else { miss });
        }
        // Tracers name the transaction beside its calls.
        let hash = ["txHash", "transactionHash"].iter().find_map(|key| self.object.get(key));
        let inherited = match hash.and_then(|hash| Cell::Text(hash.text().as_bytes()).hash().ok()?) {
            Some(hash) => Rc::new(Inherited { hash: Some(hash), ..Inherited::clone(&value.inherited) }),
            None => Rc::clone(&value.inherited),
        };
        for field in self.object.fields.iter().rev().filter(|field| field.is_container() && field.group.is_empty()) {
            if field.key != "next_page_params" {
                let inherited = Rc::clone(&inherited);
                self.pending.push(Pending { text: field.raw, depth: value.depth + 1, inherited, listed: false });
            }
        }
        Ok(())
    }
}

fn holds_objects(container: &str) -> bool {
    container.trim_start_matches(|c: char| c == '[' || c.is_ascii_whitespace()).starts_with('{')
}
