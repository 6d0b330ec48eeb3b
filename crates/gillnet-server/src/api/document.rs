//! What the OpenAPI document says of the API as a whole.

use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use super::JSON;
use crate::extract::Hex;
use crate::problem::Problem;

const ABOUT: &str = "Screens Ethereum accounts for phishing. An account with no data is `unknown`, which is not an \
    all-clear. Addresses are lower-case hex, amounts are decimal text, and times are Unix seconds.";

/// Those that any request can get.
const REFUSALS: [(&str, &str); 5] = [
    ("400", "The request is malformed"),
    ("401", "The server has a token, and the request lacks it"),
    ("403", "The request is from another origin, or names another host"),
    ("429", "A limit on concurrent work is reached; see Retry-After"),
    ("500", "The server failed"),
];

pub(super) fn finish(mut document: OpenApi) -> OpenApi {
    document.info =
        Info::builder().title("Gillnet").version(env!("CARGO_PKG_VERSION")).description(Some(ABOUT)).build();
    let components = document.components.get_or_insert_default();
    components.schemas.extend([(Problem::name().into(), Problem::schema()), (Hex::name().into(), Hex::schema())]);
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    // The empty requirement says that a server on loopback may have no token.
    document.security = Some(vec![SecurityRequirement::new("token", [""; 0]), SecurityRequirement::default()]);

    let operations = document
        .paths
        .paths
        .values_mut()
        .flat_map(|path| [&mut path.get, &mut path.post, &mut path.put, &mut path.delete]);
    for operation in operations.flatten() {
        for (status, meaning) in REFUSALS {
            let content = Content::new(Some(Ref::from_schema_name(Problem::name())));
            let response = ResponseBuilder::new().description(meaning).content(JSON, content).build();
            operation.responses.responses.entry(status.into()).or_insert(response.into());
        }
    }
    document
}
