//! Symmetric trees in XGBoost's JSON, where each is a full binary tree.

use serde_json::{Value, json};

use super::{SymmetricTrees, Tree};

/// XGBoost's SHAP values divide by covers, and a leaf that no training row reached has none.
const LEAST_COVER: f32 = 1e-9;

impl SymmetricTrees {
    /// A binary classifier with these column names, whose margins equal [`Self::margins`].
    pub fn to_xgboost(&self, names: &[&str]) -> Vec<u8> {
        // A base score is a probability, which would round the bias. So the first tree carries it.
        let tree = |(id, tree): (usize, &Tree)| tree.nodes(id, self.width, if id == 0 { self.bias } else { 0.0 });
        let count = self.trees.len();
        let model = json!({
            "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": count.to_string()},
            "iteration_indptr": Vec::from_iter(0..=count),
            "tree_info": vec![0; count],
            "trees": self.trees.iter().enumerate().map(tree).collect::<Vec<_>>(),
        });
        let learner = json!({
            "attributes": {},
            "feature_names": names,
            "feature_types": [],
            "gradient_booster": {"name": "gbtree", "model": model},
            "learner_model_param":
                {"base_score": "5E-1", "num_class": "0", "num_feature": self.width.to_string(), "num_target": "1"},
            "objective": {"name": "binary:logistic", "reg_loss_param": {"scale_pos_weight": "1"}},
        });
        json!({"learner": learner, "version": [2, 0, 0]}).to_string().into_bytes()
    }
}

impl Tree {
    /// Numbered level by level, so node `n` has the children `2n + 1` and `2n + 2`.
    fn nodes(&self, id: usize, width: usize, bias: f32) -> Value {
        let splits = self.values.len() - 1;
        let nodes = || 0..splits + self.values.len();
        let question = |node: usize| self.questions.get((node + 1).ilog2() as usize);
        let children = |side: usize| -> Vec<i64> {
            nodes().map(|node| if node < splits { (2 * node + side) as i64 } else { -1 }).collect()
        };
        let (mut covers, mut weights) = (vec![0.0; splits], vec![0.0; splits]);
        covers.extend(self.covers.iter().map(|cover| cover.max(LEAST_COVER)));
        weights.extend(self.values.iter().map(|value| bias + value));
        for node in (0..splits).rev() {
            let [left, right] = [2 * node + 1, 2 * node + 2];
            covers[node] = covers[left] + covers[right];
            weights[node] = (weights[left] * covers[left] + weights[right] * covers[right]) / covers[node];
        }
        json!({
            "id": id,
            "tree_param": {
                "num_deleted": "0", "num_feature": width.to_string(), "num_nodes": nodes().len().to_string(),
                "size_leaf_vector": "1",
            },
            "left_children": children(1),
            "right_children": children(2),
            "parents": Vec::from_iter(nodes().map(|node| node.checked_sub(1).map_or(i32::MAX as usize, |at| at / 2))),
            "split_indices": Vec::from_iter(nodes().map(|node| question(node).map_or(0, |asked| asked.column))),
            "split_conditions":
                Vec::from_iter(nodes().map(|node| question(node).map_or(weights[node], |asked| asked.threshold))),
            "default_left":
                Vec::from_iter(nodes().map(|node| u8::from(question(node).is_some_and(|it| !it.missing_goes_right)))),
            "split_type": vec![0; nodes().len()],
            "base_weights": weights,
            "sum_hessian": covers,
            "loss_changes": vec![0.0; nodes().len()],
            "categories": [], "categories_nodes": [], "categories_segments": [], "categories_sizes": [],
        })
    }
}
