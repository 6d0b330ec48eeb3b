// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

/// An ERC-20 token with permits. Like many, it logs what is left of an allowance when that is used.
contract Token {
    event Transfer(address indexed from, address indexed to, uint256 amount);
    event Approval(address indexed owner, address indexed spender, uint256 amount);

    uint8 public constant decimals = 6;
    address private immutable issuer = msg.sender;
    string public symbol;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public nonces;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor(string memory name) {
        symbol = name;
    }

    function mint(address to, uint256 amount) external {
        require(msg.sender == issuer);
        balanceOf[to] += amount;
        emit Transfer(address(0), to, amount);
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        uint256 allowed = allowance[from][msg.sender];
        if (allowed != type(uint256).max) allow(from, msg.sender, allowed - amount);
        return move(from, to, amount);
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        return allow(msg.sender, spender, amount);
    }

    function digest(address owner, address spender, uint256 amount) public view returns (bytes32) {
        return keccak256(abi.encode(this, owner, spender, amount, nonces[owner]));
    }

    function permit(address owner, address spender, uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(digest(owner, spender, amount), v, r, s) == owner);
        nonces[owner]++;
        allow(owner, spender, amount);
    }

    function allow(address owner, address spender, uint256 amount) private returns (bool) {
        allowance[owner][spender] = amount;
        emit Approval(owner, spender, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) private returns (bool) {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
        return true;
    }
}

/// The part of ERC-721 that sales and drains use.
contract Collection {
    event Transfer(address indexed from, address indexed to, uint256 indexed item);
    event ApprovalForAll(address indexed owner, address indexed operator, bool approved);

    string public constant symbol = "HERON";
    mapping(uint256 => address) public ownerOf;
    mapping(address => mapping(address => bool)) public isApprovedForAll;

    function mint(uint256 item) external {
        require(ownerOf[item] == address(0));
        ownerOf[item] = msg.sender;
        emit Transfer(address(0), msg.sender, item);
    }

    function setApprovalForAll(address operator, bool approved) external {
        isApprovedForAll[msg.sender][operator] = approved;
        emit ApprovalForAll(msg.sender, operator, approved);
    }

    function transferFrom(address from, address to, uint256 item) external {
        require(ownerOf[item] == from && (msg.sender == from || isApprovedForAll[from][msg.sender]));
        ownerOf[item] = to;
        emit Transfer(from, to, item);
    }
}

/// Permit2's two ways to spend: an allowance that it logs, and a signature for one use, which it does not.
contract Permit2 {
    event Permit(
        address indexed owner, address indexed token, address indexed spender, uint160 amount, uint48 until, uint48 nonce
    );

    mapping(address => uint48) private nonces;
    mapping(address => mapping(Token => mapping(address => uint160))) private allowance;

    function digest(Token token, address owner, address spender, uint160 amount) public view returns (bytes32) {
        return keccak256(abi.encode(this, token, owner, spender, amount, nonces[owner]));
    }

    function permit(Token token, address owner, uint160 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(digest(token, owner, msg.sender, amount), v, r, s) == owner);
        allowance[owner][token][msg.sender] = amount;
        emit Permit(owner, address(token), msg.sender, amount, type(uint48).max, nonces[owner]++);
    }

    function transferFrom(Token token, address owner, uint160 amount) external {
        allowance[owner][token][msg.sender] -= amount;
        token.transferFrom(owner, msg.sender, amount);
    }

    function permitTransferFrom(Token token, address owner, uint160 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(digest(token, owner, msg.sender, amount), v, r, s) == owner);
        nonces[owner]++;
        token.transferFrom(owner, msg.sender, amount);
    }
}
