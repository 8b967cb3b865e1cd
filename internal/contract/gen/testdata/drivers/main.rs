//! Reads lines of "CONTRACT TYPE HEX", and prints what the generated code makes of each stream.
#![deny(warnings)]

/// Declares a contract's module, and a function that judges a stream with any one of its types.
/// The type is hidden in `round_trip`, so that the generic reader is compiled once for a contract and not for each type.
macro_rules! contract {
    ($module:ident) => {
        mod $module;

        fn $module(stream: &[u8], round_trip: fn(&str) -> Result<String, $module::WireError>) -> String {
            match $module::read_ndjson(stream, round_trip).collect::<Result<Vec<_>, _>>() {
                Ok(lines) => format!("accept\t{}", lines.join("\t")),
                Err(error) if matches!(error.fault, $module::WireFault::Version { .. }) => format!("version {:?}", error.to_string()),
                Err(error) => format!("reject {:?}", error.to_string()),
            }
        }
    };
}

macro_rules! run {
    ($module:ident, $decode:ident, $encode:ident, $stream:expr) => {
        $module($stream, |line| match $module::$decode(line) {
            Ok(message) => match $module::$encode(&message) {
                Ok(line) => Ok(line),
                Err(error) => panic!("the encoder refuses what was decoded: {}", error),
            },
            Err(error) => Err(error),
        })
    };
}

include!("table.rs");

fn produce() {
    let reply = shapes::Reply::OkFalse(shapes::ReplyOkFalse { version: shapes::PROTOCOL_VERSION.to_owned() });
    assert_eq!(shapes::encode_reply(&reply).unwrap(), r#"{"code":-1,"ok":false,"version":"2.1.0"}"#);
    assert!(matches!(shapes::decode_outcome(r#"{"tools":["a"]}"#), Ok(shapes::Outcome::Tools(_))));
    assert_eq!(shapes::decode_mode(r#""fast""#), Ok(shapes::Mode::Known(shapes::ModeKnown::Fast)));
    assert_eq!(shapes::decode_result_def("{}"), Ok(shapes::ResultDef {}));
    assert!(shapes::encode_string_type(&String::new()).is_err());
    assert!(serde_json::from_str::<shapes::Hello>(r#"{"version":"3.0.0"}"#).unwrap_err().to_string().contains("2.1.0"));
}

fn main() {
    produce();
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (key, hex) = line.rsplit_once(' ').unwrap();
        let stream: Vec<u8> = (0..hex.len()).step_by(2).map(|i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap()).collect();
        println!("{}", verdict(key, &stream));
    }
}
